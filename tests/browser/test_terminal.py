def test_cancelling_an_upload_prints_no_traceback(visitor, terminal, tmp_path):
    (tmp_path / "large.csv").write_text("name\n" + "Ann Oake\n" * 300_000)
    visitor.open("/resolve")
    devtools = visitor.context.new_cdp_session(visitor.page)
    slow = {"offline": False, "latency": 0, "downloadThroughput": -1, "uploadThroughput": 5_000}
    devtools.send("Network.enable")
    devtools.send("Network.emulateNetworkConditions", slow)  # the file would take nine minutes
    visitor.page.evaluate(
        """() => {
            const send = XMLHttpRequest.prototype.send
            XMLHttpRequest.prototype.send = function (body) {
                this.upload.addEventListener("progress", event => window.sent = event.loaded)
                send.call(this, body)
            }
        }"""
    )
    visitor.upload("resolve-upload", tmp_path / "large.csv")
    visitor.page.wait_for_function("window.sent > 0")
    with visitor.page.expect_event("requestfailed"):
        visitor.press("Cancel upload")
    devtools.detach()
    visitor.go_to("Lessons")  # by its end the server has seen the connection close
    assert "Traceback" not in terminal()
