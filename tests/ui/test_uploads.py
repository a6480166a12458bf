import io
from unittest import mock

from erviz.ui.core import uploads


def test_a_file_that_streamlit_reports_twice_is_taken_once():
    taken, file = [], io.BytesIO(b"name\nAnn Oake\n")
    file.name, file.size = "a.csv", 14
    with mock.patch.object(uploads, "st") as st, mock.patch.object(uploads, "error_display"):
        st.session_state = {}
        uploads.several("rows", "Rows", taken.append)
        widget = st.file_uploader.call_args.kwargs
        st.session_state[widget["key"]] = [file]
        widget["on_change"]()
        widget["on_change"]()
    assert len(taken) == 1
