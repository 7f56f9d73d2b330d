// case vulkan
// gives: 8 16 4
struct Lamp { float3 way; };
cbuffer Scene : register(b0) { float pair[2]; float after_array; Lamp lamp; float after_struct; };
StructuredBuffer<float3> Points : register(t1);
void test() { put(after_array); put(after_struct); put(Points[1].x); }

// case dx
// keys: "buffer_layout": "dx"
// gives: 5 11 3
struct Lamp { float3 way; };
cbuffer Scene : register(b0) { float pair[2]; float after_array; Lamp lamp; float after_struct; };
StructuredBuffer<float3> Points : register(t1);
void test() { put(after_array); put(after_struct); put(Points[1].x); }

// case scalar
// keys: "buffer_layout": "scalar"
// gives: 2 6 3
struct Lamp { float3 way; };
cbuffer Scene : register(b0) { float pair[2]; float after_array; Lamp lamp; float after_struct; };
StructuredBuffer<float3> Points : register(t1);
void test() { put(after_array); put(after_struct); put(Points[1].x); }

// case gl
// keys: "buffer_layout": "gl"
// gives: 4 7
cbuffer Scene : register(b0) { float first; float3 second; float third; };
void test() { put(second.x); put(third); }

// case matrices-in-elements
// keys: "buffer_layout": "dx"
// gives: 9 12
struct Placed { float3x4 world; };
StructuredBuffer<Placed> Things : register(t1);
void test() { put(Things[0].world[0][3]); put(Things[1].world[0][0]); }

// case matrices-as-elements
// keys: "buffer_layout": "dx"
// gives: 3 13
StructuredBuffer<float3x4> Worlds : register(t1);
void test() { put(Worlds[0][0][1]); put(Worlds[1][1][0]); }

// case matrix-order
// gives: 4 9
cbuffer Scene : register(b0) { column_major float2x2 columns; row_major float2x2 rows; };
void test() { put(columns[0][1]); put(rows[0][1]); }

// case one-column
// keys: "buffer_layout": "dx"
// gives: 4
cbuffer Scene : register(b0) { row_major float2x1 m; };
void test() { put(m[1][0]); }

// case packoffset
// gives: 6 12
cbuffer Scene : register(b0) { float a : packoffset(c1.z); float4 b : packoffset(c3); };
void test() { put(a); put(b.x); }

// case push-constants
// has: OpVariable \S+ PushConstant
// has: ArrayStride 4
// has: 1 Offset 8
// has: 2 Offset 16
struct Two { float x, y; };
struct Pushed { float list[2]; Two two; float last; };
[[vk::push_constant]] Pushed pushed;
void test() { put(pushed.list[1] + pushed.two.y + pushed.last); }

// case bytes
// gives: 2 3 5 6 7 4096 6 7
struct Record { float a; float2 b; };
ByteAddressBuffer Bytes : register(t1);
RWByteAddressBuffer Scratch : register(u1);
void test() {
    put2(asfloat(Bytes.Load2(8))); Record r = Bytes.Load<Record>(uz + 20); put(r.a); put2(r.b);
    uint size; Bytes.GetDimensions(size); put(size);
    Scratch.Store<float2>(4, r.b); put2(asfloat(Scratch.Load2(4)));
}

// case bytes-ignore-the-layout
// not DXC: its SPIR-V pads these members and ignores row_major, unlike its DXIL
// gives: 1 1
struct Padded { float a; float4 b; };
struct Rows { row_major float2x2 m; };
ByteAddressBuffer Bytes : register(t1);
void test() { put(Bytes.Load<Padded>(0).b.x); put(Bytes.Load<Rows>(0).m[0][1]); }
