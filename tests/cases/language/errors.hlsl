// case several-in-one-run
struct S { float a; };
void first() { missing = 1; } // error: missing
void test() {
    S s = (S)0; first();
    put(s.b); // error: 'b'
    float x = 1 +; // error: expected
    put(float2(1, 2).z); // error: z
}

// case candidates
// prints: note: .*take\(float2
// prints: note: .*take\(.*S
struct S { float a; };
void take(float2 a, float b) {}
void take(S s) {}
void test() { take(1, 2, 3); } // error: take

// case ambiguous-call
void take(int a, float b) {}
void take(float a, int b) {}
void test() { take(iz, iz); } // error: take

// case from-a-macro
// prints: note: .*TWICE
#define TWICE(x) ((x) + nowhere)
void test() { put(TWICE(1)); } // error: nowhere

// case matrix-times-vector
void test() { float4x4 m = z; float4 v = z; put4(m * v); } // error: float4x4

// case short-initialiser
void test() { float2 v = { z }; } // error: float2

// case long-constructor
void test() { put2(float2(1, 2, 3)); } // error: float2

// case widening
void test() { float2 v = z; float3 w = v; } // error: float3

// case writing-what-is-constant
void test() {
    const int n = 1;
    n = 2; // error: is const
    In[0] = 1; // error: cannot assign
}

// case repeated-component
void test() { float2 v = z; v.xx = 1; } // error: twice

// case out-needs-a-place
void fill(out int n) { n = 1; }
void test() { fill(3); } // error: not a variable

// case bits-of-a-float
void test() { put(z & 1); } // error: float

// case redefinition
void test() { int n = 1; float n = 2; } // error: 'n'

// case repeated-label
void test() { switch (iz) { case 1: break; case 1: break; } } // error: already has this label

// case stray-break
void test() { break; } // error: break

// case recursion
int down(int n) { return n ? down(n - 1) : 0; } // error: down
void test() { put(down(iz)); }

// case no-body
int promised(int n);
void test() { put(promised(1)); } // error: promised

// case no-numthreads
void main() {} // error: numthreads

// case no-semantic
// keys: "stage": "pixel"
float4 main(float x) : SV_Target { return x; } // error: semantic

// case patch-sizes-differ
// keys: "stage": "hull"
// not DXC: it checks this only for DXIL
struct Point { float3 p : P; };
struct Factors { float edges[3] : SV_TessFactor; float inside : SV_InsideTessFactor; };
Factors factors(InputPatch<Point, 4> points) { return (Factors)points[3].p.x; } // error: patch
[domain("tri")] [partitioning("integer")] [outputtopology("triangle_cw")] [outputcontrolpoints(3)] [patchconstantfunc("factors")]
Point main(InputPatch<Point, 3> points, uint i : SV_OutputControlPointID) { return points[i]; }

// case sixteen-bits-need-their-key
void test() { uint16_t n = 1; } // error: native_16_bit_types

// case inline-spirv
// not DXC: it has inline SPIR-V
[[vk::ext_instruction(127)]] float negated(float x); // error: ext_instruction
void test() { put(negated(z)); }
