"""The release. It is here, not in metadata, because a clone may run without being installed."""

VERSION = "0.2.0"
