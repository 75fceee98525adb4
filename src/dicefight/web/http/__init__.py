"""What every request passes through: limits, headers, cookies, errors and server-sent events."""
