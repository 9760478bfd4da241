"""Measures how one client's expensive requests affect other clients and the server's memory."""
