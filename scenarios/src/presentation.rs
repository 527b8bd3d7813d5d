//! `[project]` and `[report]`: the title block, and what the drawings show.
