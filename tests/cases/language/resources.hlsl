// case in-locals-structs-parameters-and-results
// gives: 3 6 1024 4
RWStructuredBuffer<float> Spare : register(u1);
struct View { StructuredBuffer<float> from; uint start; float at(uint i) { return from[start + i]; } };
RWStructuredBuffer<float> spare() { return Spare; }
void copy(RWStructuredBuffer<float> to, View view) { to[0] = view.at(4); }
void test() {
    View view; view.from = In; view.start = 2; put(view.at(1));
    RWStructuredBuffer<float> local = spare(); copy(local, view); put(Spare[0]);
    uint count, stride; view.from.GetDimensions(count, stride); put(count); put(stride);
}

// case arrays-of-buffers
// keys: "vulkan_version": "1.2"
// has: OpCapability RuntimeDescriptorArray
// has: OpDecorate \S+ NonUniform
StructuredBuffer<float> Many[] : register(t0, space1);
ByteAddressBuffer Few[4] : register(t0, space2);
void test() { put(Many[NonUniformResourceIndex(uz)][1] + Few[uz].Load(0)); }

// case counters
// has: OpAtomicIAdd
// has: OpAtomicI(Sub|Add \S+ \S+ \S+ \S+ %u?int_(n1|4294967295))
AppendStructuredBuffer<uint> Kept : register(u1);
ConsumeStructuredBuffer<uint> Waiting : register(u2);
void keep(AppendStructuredBuffer<uint> list, uint v) { list.Append(v); }
void test() { keep(Kept, Waiting.Consume()); }

// case heaps
// keys: "shader_model": "6_6"
// has: OpTypeRuntimeArray
// has: OpImageSampleExplicitLod
void test() { Texture2D t = ResourceDescriptorHeap[uz]; SamplerState s = SamplerDescriptorHeap[1]; put4(t.SampleLevel(s, z, 0)); }

// case sampling
// keys: "stage": "pixel"
// has: OpImageSampleImplicitLod .* Bias
// has: OpImageSampleExplicitLod .* Grad
// has: OpImageSampleDrefImplicitLod
// has: OpImageSampleDrefExplicitLod
// has: OpImageGather .* %u?int_1
// has: OpImageDrefGather
// has: OpImageQueryLod
// has: OpTypeImage %float Cube \d 1
// has: OpTypeImage %float 3D
// has: OpTypeImage %float 1D
Texture1D Line; Texture2D Flat; Texture3D Solid; TextureCubeArray Cubes; Texture2DArray<float> Depths;
SamplerState Linear; SamplerComparisonState Less;
float4 main(float4 p : P) : SV_Target {
    return Line.Sample(Linear, p.x) + Cubes.SampleBias(Linear, p, 1) + Solid.SampleGrad(Linear, p.xyz, p.yzw, p.zwx)
         + Depths.SampleCmp(Less, p.xyz, p.w) + Depths.SampleCmpLevelZero(Less, p.xyz, p.w) + Flat.GatherGreen(Linear, p.xy)
         + Depths.GatherCmp(Less, p.xyz, p.w) + Flat.CalculateLevelOfDetail(Linear, p.xy);
}

// case texels
// has: OpImageFetch .* Sample
// has: OpImageFetch .* Lod
// has: OpImageQuerySamples
// has: OpImageQueryLevels
// has: OpImageWrite
// has: OpImageTexelPointer
// has: OpTypeImage %uint 2D \d 0 0 2 R32ui
// has: OpTypeImage %float Buffer
Texture2DMS<float4> Many; Texture2D Flat; Buffer<float4> List; RWTexture2D<uint> Counts; RWTexture3D<float4> Solid;
void test() {
    uint w, h, samples, levels; Many.GetDimensions(w, h, samples); Flat.GetDimensions(0, w, h, levels);
    Solid[uint3(w, samples, levels)] = Many.Load(iz, 1) + Flat.mips[1][uint2(w, h)] + List[uz];
    InterlockedAdd(Counts[uint2(w, h)], 1);
}

// case residency
// has: OpImageSparseTexelsResident
Texture2D Flat;
void test() { uint status; put4(Flat.Load(iz, 0, status)); put(CheckAccessFullyMapped(status)); }

// case offsets-from-an-unrolled-loop
// keys: "stage": "pixel"
// not DXC: it unrolls only when it optimises
// has: (?s)(ConstOffset.*){3}
// lacks: OpLoopMerge
Texture2D Flat; SamplerState Linear;
float4 main(float2 uv : UV) : SV_Target { float4 sum = 0; [unroll] for (int i = 0; i < 3; i++) sum += Flat.Sample(Linear, uv, int2(i - 2, 1)); return sum; }

// case rasterizer-ordered
// keys: "stage": "pixel"
// has: OpBeginInvocationInterlockEXT
// has: PixelInterlockOrderedEXT
RasterizerOrderedTexture2D<uint> Layers;
void main(float4 p : SV_Position) { Layers[p.xy] += 1; }

// case vk-attributes
// not DXC: it wants a location on every input or on none
// keys: "stage": "pixel"
// has: Binding 7
// has: DescriptorSet 2
// has: SpecId 12
// has: InputAttachmentIndex 3
// has: Location 5
// has: Index 1
// has: 1 Offset 32
// has: 2 Rgba8
struct Block { float a; [[vk::offset(32)]] float b; };
[[vk::binding(7, 2)]] ConstantBuffer<Block> block;
[[vk::constant_id(12)]] const int scale = 2;
[[vk::input_attachment_index(3)]] SubpassInput before;
[[vk::image_format("rgba8")]] RWTexture2D<float4> image;
struct Blend { [[vk::location(0), vk::index(0)]] float4 a : SV_Target0; [[vk::location(0), vk::index(1)]] float4 b : SV_Target1; };
Blend main([[vk::location(5)]] float x : X, uint row : ROW) {
    Blend o = { before.SubpassLoad() * scale * x, image[uint2(0, row)] + block.b };
    return o;
}

// case a-texture-and-its-sampler-on-one-binding
// keys: "stage": "pixel", "bindings": {"t": 0, "s": 0}
// has: (%\d+) = OpLoad %\w+ %Paint\n[\s\S]*OpImageSampleImplicitLod %v4float \1 
// lacks: %Smooth
// not DXC: it leaves two variables on the binding
Texture2D Paint : register(t1); SamplerState Smooth : register(s1), Sharp : register(s2);
float4 main(float2 uv : UV) : SV_Target { return Paint.SampleLevel(Sharp, uv, 0) + Paint.Sample(Smooth, uv); }
