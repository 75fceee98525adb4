"""Work that no request waits for: the scheduler, the odds pool and notifications."""
