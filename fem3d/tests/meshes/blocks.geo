// Two unit cubes in a row. The meshes beside this file are from Gmsh 4.8, and format 4.2 from 5.0:
//   gmsh -3 blocks.geo [-format msh22|msh41] [-bin] [-order 2] -o NAME.msh
// Gmsh 5.0 also wrote those named after Mesh.SaveParametric, Mesh.SecondOrderIncomplete and Mesh.SaveAll.
SetFactory("OpenCASCADE");
Box(1) = {0, 0, 0, 1, 1, 1};
Box(2) = {1, 0, 0, 1, 1, 1};
Coherence;
MeshSize{:} = 2;
Physical Volume("fine sand", 1) = {1};
Physical Volume(7) = {2};
Physical Volume("all", 9) = {1, 2};
inlet() = Surface In BoundingBox{-0.1, -0.1, -0.1, 0.1, 1.1, 1.1};
outlet() = Surface In BoundingBox{1.9, -0.1, -0.1, 2.1, 1.1, 1.1};
Physical Surface("inlet", 1) = {inlet()};
Physical Surface("outlet", 2) = {outlet()};
Physical Surface("ends", 3) = {inlet(), outlet()};
Physical Curve("edge", 1) = {1};
// Format 4.2 lists embedded entities.
If (GMSH_MAJOR_VERSION >= 5)
  Point(100) = {0.5, 0.5, 0.5};
  Point{100} In Volume{1};
EndIf
