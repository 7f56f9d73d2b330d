// case sixteen-bits
// keys: "native_16_bit_types": true
// gives: 0 -32768 2048 2 1 15360 1 16 20
void test() {
    uint16_t u = uz + 65535; u++; put(u);
    int16_t s = iz + 32767; s += 1; put(s);
    half h = z + 2048; put(h + (half)0.5); put(sizeof(half));
    put(saturate(h)); put(asuint16((half)(z + 1)));
    uint16_t2 pair = uint16_t2(uz + 65537, 256 >> 4); put2(pair);
    switch (pair.x) { case 1: put(20); break; default: put(30); }
}

// case sixty-four-bits
// gives: 1 0 -2 256 3
void test() {
    uint64_t u = uz + 0xffffffffu; u++; put(u >> 32); put((uint)u);
    int64_t s = iz - 5; put(s / 2); put((u << 8) / u); put(max(s, (int64_t)3));
}

// case doubles-keep-their-bits
// gives: 1 1 1 1 1 1023
void test() {
    double d = 1 + (double)In[1] / 1099511627776.0l;
    put(min(d, d) > 1); put(max(d, 0.0l) > 1); put(clamp(d, 0.0l, 2.0l) > 1); put(saturate(2 - d) < 1); put(abs(-d) > 1);
    uint low, high; asuint(d, low, high); put(high >> 20);
}

// case signs
// gives: -2 -1 -1.5 -4 15 0 2
void test() { put((iz - 7) / 3); put((iz - 7) % 3); put((z - 7.5) % 2); put((iz - 7) >> 1); put((uz - 1) >> 28); put(iz - 1 < uz); put(1 << (iz + 33)); }

// case matrix-arithmetic
// gives: 4 10 -2 7 10 5 11 3 -2
struct Box { float2x2 m; float squared() { return (this.m * this.m)[0][1]; } };
void test() {
    Box box = { 1, z + 2, 3, 4 }; float2x2 m = box.m; int2x2 n = m;
    put(box.squared()); put(mul(m, m)[0][1]); put((-n)[0][1]); put2(mul(float2(1, 2), m)); put2(mul(n, int2(1, 2)));
    put(transpose(n)[0][1]); put(determinant(m));
}

// case matrix-shapes
// gives: 1 6 4 5 2 32 2.5
void test() {
    bool2x2 flags = (bool)(iz + 1); put(flags[1][0]);
    float3x3 big = float3x3(z + 1, 2, 3, 4, 5, 6, 7, 8, 9); put(big._23); float2x2 corner = (float2x2)big; put2(corner[1]);
    float1x3 row = float1x3(z + 1, 2, 3); float3x1 column = float3x1(4, 5, 6); put(row[0][1]); put(mul(row, column));
    double2x2 wide = z + 2.5; put(wide._m10);
}

// case matrix-swizzles
// gives: 7 0 0 8 7 3 3 8
void fill(out float2 v) { v = float2(7, 8); }
void test() { float2x2 m = z; fill(m._11_22); put4((float4)m); m._m01_m10 = z + 3; put2(m[0]); put2(m[1]); }

// case steps-on-swizzles
// not DXC: it gives an invalid module
// gives: 1 3 4 1
void test() { int3 v = int3(iz + 1, 2, 3); v.zy++; put3(v); int2x2 m = iz; m._21++; put(m[1][0]); }

// case infinity
// gives: 1 1 5
void test() { put(isinf(z + 1.#INF)); put(-1.#INF < z); put(min(1.#INF, z + 5)); }

// case swizzles-of-a-literal
// gives: 1.5 3
void test() { put(1.5f.xx.y); put(3.rrr.bg.x); }
