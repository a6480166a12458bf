"""What an analyst keeps from one result to the next: lasting ids and merged records."""
