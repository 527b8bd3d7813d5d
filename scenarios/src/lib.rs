//! Dam, model and study files, with their meshes, probes and design criteria.

mod section;
