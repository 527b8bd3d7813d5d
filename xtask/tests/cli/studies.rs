//! Studies of any file, and surrogates of their results.
