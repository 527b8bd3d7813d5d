//! Small dense networks, their forward derivatives and optimisers.
