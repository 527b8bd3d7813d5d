// Three unit cubes in a row: of hexahedra, of prisms, and of tetrahedra with pyramids against the prisms.
//   gmsh -3 hybrid.geo -o hybrid.msh
//   gmsh -3 hybrid.geo -order 2 -format msh22 -bin -o hybrid-second-order-22.msh
For i In {0:2}
  Point(1 + i) = {i, 0, 0, 0.9};
  Point(4 + i) = {i, 1, 0, 0.9};
  Line(1 + i) = {1 + i, 4 + i};
EndFor
For i In {0:1}
  Line(4 + i) = {1 + i, 2 + i};
  Line(6 + i) = {4 + i, 5 + i};
  Curve Loop(1 + i) = {4 + i, 2 + i, -(6 + i), -(1 + i)};
  Plane Surface(1 + i) = {1 + i};
EndFor
Transfinite Curve{1:7} = 3;
Transfinite Surface{1};
Recombine Surface{1};
Extrude {0, 0, 1} { Surface{1, 2}; Layers{2}; Recombine; }
side() = Surface In BoundingBox{1.9, -1, -1, 2.1, 2, 2};
far() = Extrude {1, 0, 0} { Surface{side(0)}; };
Physical Volume("hexahedra") = {1};
Physical Volume("prisms") = {2};
Physical Volume("tetrahedra") = {far(1)};
Physical Volume("all") = {1, 2, far(1)};
Physical Surface("inlet") = Surface In BoundingBox{-0.1, -1, -1, 0.1, 2, 2};
Physical Surface("outlet") = {far(0)};
