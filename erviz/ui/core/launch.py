"""Starting the app's server, from a clone or from an installed package."""

from pathlib import Path

from streamlit.web import cli


def serve(port: int) -> None:
    """Run the app until it is interrupted. Its theme and address are set beside the script."""
    flags = [f"--server.port={port}", "--server.headless=true", "--logger.hideWelcomeMessage=true"]
    cli.main(["run", str(script()), *flags], prog_name="streamlit")


def script() -> Path:
    """Where app.py is: inside the package if that was installed, or beside it in a clone."""
    package = Path(__file__).resolve().parents[2]
    installed = package / "_app" / "app.py"
    return installed if installed.exists() else package.parent / "app.py"
