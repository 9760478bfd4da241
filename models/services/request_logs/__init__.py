"""Request logs, and the template and workload changes that rematch feedback."""
