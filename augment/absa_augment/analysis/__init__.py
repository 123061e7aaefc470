"""Parse sentences, select their phrases and detect their opinions."""
