// case bit-fields
// gives: 5 -3 1 8 0 7
struct Packed { uint low : 3; int middle : 4; uint high : 25; };
struct Spilled { uint a : 20; uint b : 20; };
void test() {
    Packed p = (Packed)0;
    p.low = uz + 13; p.middle = iz + 13; p.high = 1;
    put(p.low); put(p.middle); put(p.high); put(sizeof(Spilled));
    p.low += 3; put(p.low); p.low -= 1; put(p.low);
}

// case namespaces
// gives: 1 2 3 2 4 5
static const int n = 1;
namespace outer { static const int n = 2; namespace inner { int get() { return n + 1; } struct S { int v; }; } }
namespace outer { int again() { return n; } }
namespace extra { int four() { return 4; } }
using namespace extra;
using Alias = outer::inner::S;
void test() { put(::n); put(outer::n); put(outer::inner::get()); put(outer::again()); put(four()); Alias s = { 5 }; put(s.v); }

// case enums
// gives: 0 5 6 2 20
enum Plain { A, B = 5, C };
enum class Scoped : uint { One = 1, Two };
void test() {
    put(A); put(B); put(C); put((uint)Scoped::Two);
    switch ((Scoped)(uz + 2)) { case Scoped::One: put(10); break; case Scoped::Two: put(20); break; }
}

// case inheritance
// gives: 1 2 11 3 1 7
struct Base { float a; float get() { return a; } void set(float x) { a = x; } };
struct Derived : Base { float b; float get() { return a + b; } };
float first(Base base) { return base.a; }
void test() { Derived d = { z + 1, 2 }; put(d.a); put(d.b); put(first(d) + 10); put(d.get()); put(((Base)d).get()); d.set(5); put(d.get()); }

// case methods
// gives: 1.5 2 6 9 4 1
struct Counter {
    int n;
    static const int step = 3;
    static Counter starting(int at) { Counter c; c.n = at; return c; }
    static void triple(inout float x) { x *= step; }
    float echo(float x) { return x; }
    int echo(int x) { return x + 1; }
    void advance();
    bool is_odd() { return this.n & 1; }
};
void Counter::advance() { n += step; }
void test() {
    Counter c = Counter::starting(iz + 1);
    put(c.echo(1.5f)); put(c.echo(iz + 1));
    int n = 4; n *= c.echo(1.5f); put(n);
    float x = 3; Counter::triple(x); put(x);
    c.advance(); put(c.n); put(Counter::starting(7).is_odd());
}

// case sizeof
// gives: 4 12 24 8 24 4
struct Mixed { float a; double b; int c; };
void test() { float2x3 m = 0; put(sizeof(int)); put(sizeof(float3)); put(sizeof(m)); put(sizeof(uint64_t)); put(sizeof(Mixed)); put(sizeof(bool)); }

// case default-arguments
// gives: 123 143 145
int digits(int a, int b = 2, int c = 3) { return a * 100 + b * 10 + c; }
void test() { put(digits(1)); put(digits(1, 4)); put(digits(iz + 1, 4, 5)); }

// case initialiser-lists
// gives: 1 2 3 4 5 3 16 4
struct Item { float2 v; int n[2]; float last; };
void test() {
    float3 v = float3(z + 2, 3.5, 4);
    Item item = { 1, v, { 5 } };
    put2(item.v); put(item.n[0]); put(item.n[1]); put(item.last);
    float2x2 m = { item.v, item.n }; put(m[1][0]);
    float2 unsized[] = { 1, 2, 3, 4 }; put(sizeof(unsized)); put(unsized[1].y);
}

// case aggregate-casts
// gives: 1 2 3 1 2 3 3 1 2 3
struct Wide { float a; float2 b; };
struct Whole { int n[3]; };
struct Flags { float x; bool2x3 m; };
void test() {
    Wide wide = { z + 1.5, 2.5, 3.5 };
    Whole whole = (Whole)wide; put3(int3(whole.n[0], whole.n[1], whole.n[2]));
    float list[3] = (float[3])whole; put3((float3)list);
    Flags flags = (Flags)(iz + 3); put(flags.x); put(flags.m[1][2]);
    Wide back = (Wide)whole; put2(back.b);
}

// case statics
// gives: 11 12 3
static float later = In[1] + 2;
int next() { static int count = 10; return ++count; }
void test() { put(next()); put(next()); put(later); }

// case a-global-const-is-a-uniform
// keys: "stage": "pixel"
// has: OpVariable \S+ Uniform
const float level = 0;
float4 main() : SV_Target { return level; }

// case an-unused-function-with-a-static
// keys: "stage": "vertex"
// has: OpEntryPoint Vertex
float unused(float x) { static const float k = exp(-4.0); return ddx(x) * k; }
float4 main(float a : A) : SV_Position { (void)a; return 0; }

// case a-static-local-from-a-local-constant
// gives: 3 7 8 3 1.5
struct Pair { int a; float2 b; };
float next() { const int start = 3; static float count = start * 2; return ++count; }
void test()
{
    const int k = 3;
    const float2 v = float2(k, 1.5);
    static const int s = k;
    static const Pair p = {k, v};
    put(s); put(next()); put(next()); put(p.a); put(p.b.y);
}
