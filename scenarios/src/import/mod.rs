//! From a DXF drawing of a section to a model file.
