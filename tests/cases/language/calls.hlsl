// case arguments-go-from-left-to-right
// gives: 34
float bump(inout float x) { return ++x; }
float join(float tens, float ones) { return tens * 10 + ones; }
void test() { float x = In[3]; put(join(x, bump(x))); }

// case arguments-are-copied-in-and-out
// not DXC: its SPIR-V passes a local by reference
// gives: 11 1 5
static int seen = 1;
void both(inout int a, inout int b) { a += 1; b += 10; }
void spy(inout int a) { a = 5; put(seen); }
void test() { int n = iz + 1; both(n, n); put(n); spy(seen); put(seen); }

// case out-arguments-convert
// gives: 2 5 0 9 8
void real(out float x) { x = 2.75; }
void whole(out int x) { x = 5; }
void pair(out int2 v) { v = int2(8, 9); }
void test() { int n; real(n); put(n); whole(++n); put(n); float3 v = z; pair(v.zy); put3(v); }

// case overloads
// gives: 1 2 3 4
int which(int x) { return 1; } int which(uint x) { return 2; } int which(float x) { return 3; } int which(float2 x) { return 4; }
void test() { put(which(iz)); put(which(uz)); put(which(z)); put(which(int2(1, 2))); }

// case jumps
// gives: 111 110 100 1000 12
int fall(int n) { int r = 0; switch (n) { case 0: r += 1; case 1: r += 10; default: r += 100; break; case 7: r = 1000; } return r; }
int find(int n) { for (int i = 0; i < 5; i++) for (int j = 0; j < 5; j++) { if (j < i) continue; if (i * j == n) return i * 10 + j; } return -1; }
void test() { put(fall(iz)); put(fall(iz + 1)); put(fall(iz + 2)); put(fall(iz + 7)); put(find(iz + 2)); }

// case a-default-in-a-later-declaration
// gives: 6 20
float product(float a, float b);
float product(float a, float b = 2) { return a * b; }
void test() { put(product(z + 3)); put(product(z + 4, 5)); }
