// case vertex
// keys: "stage": "vertex", "invert_y": true
// has: OpEntryPoint Vertex
// has: BuiltIn VertexIndex
// has: BuiltIn InstanceIndex
// has: BuiltIn ViewIndex
// has: BuiltIn Position
// has: BuiltIn ClipDistance
// has: OpFNegate
float4 main(uint v : SV_VertexID, uint i : SV_InstanceID, uint view : SV_ViewID, out float2 clip : SV_ClipDistance0) : SV_Position {
    clip = view; return float4(v, i, 0, 1);
}

// case pixel
// keys: "stage": "pixel"
// has: OriginUpperLeft
// has: DepthReplacing
// has: DepthGreater
// has: BuiltIn FragCoord
// has: BuiltIn FrontFacing
// has: BuiltIn SampleId
// has: BuiltIn SampleMask
// has: BuiltIn FragDepth
// has: NoPerspective
// has: Centroid
// has: Location 2
float4 main(float4 p : SV_Position, bool front : SV_IsFrontFace, uint s : SV_SampleIndex, uint mask : SV_Coverage,
            noperspective float a : A, centroid float b : B, out float depth : SV_DepthGreaterEqual) : SV_Target2 {
    depth = a; return p * front + s + mask + b;
}

// case pixel-with-a-nested-integer
// keys: "stage": "pixel"
// has: Flat
// has: EarlyFragmentTests
struct Ids { uint material : M; };
struct Input { Ids ids; };
[earlydepthstencil] float4 main(Input input) : SV_Target { return input.ids.material; }

// case geometry
// keys: "stage": "geometry"
// has: OpEntryPoint Geometry
// has: InputLinesAdjacency
// has: OutputTriangleStrip
// has: OutputVertices 6
// has: Invocations 2
// has: BuiltIn Layer
// has: BuiltIn InvocationId
// has: OpEmitVertex
// has: OpEndPrimitive
struct Corner { float4 p : SV_Position; };
struct Layered { float4 p : SV_Position; uint layer : SV_RenderTargetArrayIndex; };
[maxvertexcount(6)] [instance(2)]
void main(lineadj Corner corners[4], uint copy : SV_GSInstanceID, inout TriangleStream<Layered> stream) {
    for (int i = 0; i < 3; i++) { Layered o = { corners[i].p, copy }; stream.Append(o); }
    stream.RestartStrip();
}

// case hull
// keys: "stage": "hull"
// has: OpEntryPoint TessellationControl
// has: OutputVertices 4
// has: Quads
// has: SpacingFractionalOdd
// has: BuiltIn TessLevelOuter
// has: BuiltIn TessLevelInner
// has: OpControlBarrier
struct Point { float3 p : P; };
void factors(InputPatch<Point, 4> points, out float edges[4] : SV_TessFactor, out float inside[2] : SV_InsideTessFactor) {
    edges = (float[4])points[0].p.x; inside[0] = inside[1] = 2;
}
[domain("quad")] [partitioning("fractional_odd")] [outputtopology("triangle_cw")] [outputcontrolpoints(4)]
[patchconstantfunc("factors")] [maxtessfactor(16.0)]
Point main(InputPatch<Point, 4> points, uint i : SV_OutputControlPointID) { return points[i]; }

// case domain
// keys: "stage": "domain"
// has: OpEntryPoint TessellationEvaluation
// has: Triangles
// has: BuiltIn TessCoord
// has: Patch
struct Point { float4 p : P; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; float lift : LIFT; };
[domain("tri")] float4 main(Factors f, float3 at : SV_DomainLocation, const OutputPatch<Point, 3> points) : SV_Position {
    return points[0].p * at.x + points[2].p * at.z + f.lift;
}

// case compute
// has: LocalSize 8 4 2
// has: BuiltIn GlobalInvocationId
// has: BuiltIn WorkgroupId
// has: BuiltIn LocalInvocationId
// has: BuiltIn LocalInvocationIndex
// has: OpControlBarrier
RWStructuredBuffer<uint3> Ids;
[numthreads(8, 2 * 2, 2)] void main(uint3 a : SV_DispatchThreadID, uint3 b : SV_GroupID, uint3 c : SV_GroupThreadID, uint i : SV_GroupIndex) {
    GroupMemoryBarrierWithGroupSync(); Ids[i] = a + b + c;
}

// case mesh
// keys: "stage": "mesh"
// has: OpEntryPoint MeshEXT
// has: OutputVertices 3
// has: OutputPrimitives(NV|EXT) 1
// has: OutputTriangles(NV|EXT)
// has: OpSetMeshOutputsEXT
// has: BuiltIn PrimitiveTriangleIndicesEXT
// has: BuiltIn CullPrimitiveEXT
// has: PerPrimitive(NV|EXT)
// has: TaskPayloadWorkgroupEXT
struct Corner { float4 p : SV_Position; };
struct Face { bool is_culled : SV_CullPrimitive; };
struct Load { float size; };
[outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex, in payload Load load, out vertices Corner corners[3], out indices uint3 triangles[1], out primitives Face faces[1]) {
    SetMeshOutputCounts(3, 1); corners[i].p = load.size; triangles[0] = uint3(0, 1, 2); faces[0].is_culled = false;
}

// case amplification
// keys: "stage": "amplification"
// has: OpEntryPoint TaskEXT
// has: OpEmitMeshTasksEXT %uint_2 %uint_3 %uint_4
// has: TaskPayloadWorkgroupEXT
struct Load { float size; };
groupshared Load load;
[numthreads(1, 1, 1)] void main() { load.size = 1; DispatchMesh(2, 3, 4, load); }

// case library
// keys: "stage": "library"
// has: OpEntryPoint RayGeneration\w+ \S+ "start"
// has: OpEntryPoint ClosestHit\w+ \S+ "hit"
// has: OpEntryPoint AnyHit\w+ \S+ "maybe"
// has: OpEntryPoint Miss\w+ \S+ "miss"
// has: OpEntryPoint Intersection\w+ \S+ "meet"
// has: OpEntryPoint Callable\w+ \S+ "called"
// has: OpTraceRayKHR
// has: OpExecuteCallableKHR
// has: OpIgnoreIntersectionKHR
// has: OpReportIntersection
// has: BuiltIn LaunchId
// has: BuiltIn RayTmax
RaytracingAccelerationStructure Scene; RWTexture2D<float4> Image;
struct Load { float4 colour; };
struct Where { float2 uv; };
[shader("raygeneration")] void start() {
    RayDesc ray = { 0, 0, 0, 0, 0, 0, 1, 100 }; Load load = (Load)0;
    TraceRay(Scene, RAY_FLAG_NONE, 0xff, 0, 1, 0, ray, load); CallShader(0, load); Image[DispatchRaysIndex().xy] = load.colour;
}
[shader("closesthit")] void hit(inout Load load, Where where) { load.colour = where.uv.x + RayTCurrent(); }
[shader("anyhit")] void maybe(inout Load load, Where where) { if (where.uv.x > 0.5) IgnoreHit(); }
[shader("miss")] void miss(inout Load load) { load.colour = 0; }
[shader("intersection")] void meet() { Where where = { 0, 1 }; ReportHit(1, 0, where); }
[shader("callable")] void called(inout Load load) { load.colour *= 2; }

// case mesh-with-a-shading-rate
// keys: "stage": "mesh"
// has: BuiltIn PrimitiveShadingRateKHR
// lacks: BuiltIn Layer
struct Corner { float4 p : SV_Position; };
struct Face { uint rate : SV_ShadingRate; };
[outputtopology("triangle")] [numthreads(3, 1, 1)]
void main(uint i : SV_GroupIndex, out vertices Corner corners[3], out indices uint3 triangles[1], out primitives Face faces[1]) {
    SetMeshOutputCounts(3, 1); corners[i].p = i; triangles[0] = uint3(0, 1, 2); faces[0].rate = 5;
}

// case library-with-subobjects
// not DXC: it crashes on them for SPIR-V
// keys: "stage": "library"
// has: OpEntryPoint Miss\w+ \S+ "miss"
GlobalRootSignature Root = { "UAV(u0)" };
TriangleHitGroup Group = { "", "hit" };
RaytracingShaderConfig Sizes = { 16, 8 };
struct Load { float4 colour; };
[shader("miss")] void miss(inout Load load) { load.colour = 0; }

// case a-result-without-room
// keys: "stage": "vertex"
// not DXC: it has no limit on locations
typedef float4 Many[33];
Many main(out float4 p : SV_Position) : EXTRA { p = 0; return (Many)1; } // error: the return value does not fit in the 32 locations
