"""What each kind of column says about who is who: how it is read, compared and described."""
