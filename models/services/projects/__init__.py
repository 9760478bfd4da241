"""Project provisioning and settings."""
