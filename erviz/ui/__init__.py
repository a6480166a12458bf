"""What the Streamlit pages share: state, jobs, the canvas and widgets."""
