// case both-sides-run-in-2018
// keys: "hlsl_version": 2018
// gives: 1 1 1 1 5 8 0 1
void test() {
    int a = 0, b = 0, c = 0, d = 0; bool no = iz;
    int r = no ? a++ : b++; bool t = no && c++; t = !no || d++;
    put4(int4(a, b, c, d)); put2(bool2(true, no) ? int2(5, 6) : int2(7, 8)); put2(bool2(no, true) && bool2(true, true));
}

// case one-side-runs-in-2021
// gives: 0 1 0 0 5 8 0 1
void test() {
    int a = 0, b = 0, c = 0, d = 0; bool no = iz;
    int r = no ? a++ : b++; bool t = no && c++; t = !no || d++;
    put4(int4(a, b, c, d)); put2(select(bool2(true, no), int2(5, 6), int2(7, 8))); put2(and(bool2(no, true), bool2(true, true)));
}

// case vector-conditions-in-2021
void test() {
    bool2 v = iz;
    put2(v ? 1 : 2); // error: select
    put2(v && v); // error: and
}

// case a-counter-outlives-its-loop-in-2018
// keys: "hlsl_version": 2018
// gives: 3
static int i = 9;
void test() { for (int i = 0; i < 3; i++) {} put(i); }

// case a-counter-ends-with-its-loop-in-2021
// gives: 2 9
static float i = 9;
void test() { for (int i = 5, n = 0; n < 1; n++) if (iz) put(-1); else { i *= 0.5; put(i); } put(i); }

// case literals-in-2021
// gives: 1 4
void test() { put((1 << 40) > 1024); put((uz + 9) / 2); }

// case literals-in-202x
// keys: "hlsl_version": "202x"
// gives: 256 4 4 8 1 2
int kind(float x) { return 1; } int kind(double x) { return 2; }
void test() { put(1 << (iz + 40)); put(sizeof(1)); put(sizeof(1.0)); put(sizeof(5000000000)); put(kind(1.0)); put(kind(1.0l)); }
