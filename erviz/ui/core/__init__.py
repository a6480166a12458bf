"""What every page shares: state, jobs and the shell."""
