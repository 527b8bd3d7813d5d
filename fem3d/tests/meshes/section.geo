// Two unit squares in a row: of quadrilaterals, and of triangles.
//   gmsh -2 section.geo -o section.msh
//   gmsh -2 section.geo -order 2 -format msh22 -o section-second-order-22.msh
SetFactory("OpenCASCADE");
Rectangle(1) = {0, 0, 0, 1, 1};
Rectangle(2) = {1, 0, 0, 1, 1};
Coherence;
MeshSize{:} = 0.6;
Recombine Surface{1};
Physical Surface("left") = {1};
Physical Surface("right") = {2};
Physical Surface("all") = {1, 2};
Physical Curve("inlet") = Curve In BoundingBox{-0.1, -1, -1, 0.1, 2, 1};
Physical Curve("outlet") = Curve In BoundingBox{1.9, -1, -1, 2.1, 2, 1};
