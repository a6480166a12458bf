"""The lab's figures. A click on a point gives what picks out its scenarios."""
