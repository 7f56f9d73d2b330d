// case functions
// gives: 3 3.5 -1 24 7
template <typename T> T half_of(T x) { return x / 2; }
template <> bool half_of<bool>(bool x) { return !x; }
template <int N> int factorial() { return N * factorial<N - 1>(); }
template <> int factorial<0>() { return 1; }
template <typename T, int N> T total(vector<T, N> v) { T sum = 0; for (int i = 0; i < N; i++) sum += v[i]; return sum; }
void test() { put(half_of(iz + 7)); put(half_of(z + 7)); put(half_of(true) - 1); put(factorial<4>()); put(total(int3(1, 2, iz + 4))); }

// case structs
// gives: 1 2 3 5 8 2.5
template <typename T, typename U = int> struct Kind { static const int id = 1; };
template <typename T> struct Kind<T, T> { static const int id = 2; };
template <> struct Kind<bool, float> { static const int id = 3; };
template <typename T, uint N> struct Stack {
    T items[N]; uint size;
    void push(T x) { items[size++] = x; }
    template <typename R> R top() { return (R)items[size - 1]; }
};
template <int N> struct Fib { static const int value = Fib<N - 1>::value + Fib<N - 2>::value; };
template <> struct Fib<1> { static const int value = 1; };
template <> struct Fib<0> { static const int value = 0; };
void test() {
    put(Kind<float>::id); put(Kind<int>::id); put(Kind<bool, float>::id);
    Stack<float, 3> s; s.size = uz; s.push(2.5); s.push(5.5);
    put(s.top<int>()); put(Fib<6>::value); put(s.items[0]);
}

// case operators
// gives: 4 6 1 6 13 3
struct Pair {
    float a, b;
    Pair operator+(Pair o) { Pair r = { a + o.a, b + o.b }; return r; }
    bool operator<(Pair o) { return a < o.a; }
    float operator[](int i) { return i ? b : a; }
    float operator()(float x, float y) { return a * x + b * y; }
    float operator*(float k) { return a * k; }
};
void test() { Pair p = { z + 1, 2 }, q = { 3, 4 }, s = p + q; put(s.a); put(s.b); put(p < q); put(s[iz + 1]); put(p(3, 5)); put(p * 3); }

// case need-2021
// keys: "hlsl_version": 2018
template <typename T> T same(T x) { return x; } // error: 2021
void test() { put(same(1)); } // error: same

// case using-a-member-of-a-base-template
// not DXC: it ignores `using` for a member of a base
// gives: 4 5 12 7
template <typename T> struct Cell { T held; T get() { return held; } T twice() { return 2 * held; } };
template <typename T> struct Row : Cell<T> {
    using Cell<T>::get;
    using Cell<T>::held;
    T get(T more) { return get() + more; }
    T thrice() { return 3 * held; }
};
struct Plain : Cell<int> { using Cell<int>::twice; int twice() { return 7; } };
void test() { Row<float> r; r.held = z + 4; put(r.get()); put(r.get(1)); put(r.thrice()); Plain p; p.held = 1; put(p.twice()); }

// case a-default-that-suits-one-instance
// gives: 3 6 1
struct Same { static Same make() { Same s; return s; } float of(float x) { return x; } };
struct Twice { float of(float x) { return 2 * x; } };
template <typename F> float apply(float x, F f = Same::make()) { return f.of(x); }
template <int N> int above(bool is = N > 2, int scale = 1) { return is * scale; }
void test() { Twice t; put(apply<Same>(z + 3)); put(apply(z + 3, t)); put(above<3>()); }

// case functions-defined-later
// gives: 4 15 8 1
template <typename T> T scaled(T x, T by = 3);
template <typename T> T scaled(T x, T by, T more);
namespace maths { template <typename T> T square(T x); }
template <typename T> T square(T x) { return 1; }
float early() { return scaled(z + 2, 2.0f); }
float earlier() { return maths::square(z + 2) + scaled(1, 2, 2); }
template <typename U> U scaled(U x, U by, U more) { return x * by + more; }
template <typename U> U scaled(U x, U by) { return x * by; }
template <typename T> T maths::square(T x) { return x * x; }
void test() { put(early()); put(scaled(iz + 5)); put(earlier()); put(square(z + 9)); }

// case methods-defined-outside
// gives: 2 7 5 2 3.5
struct Plain { float held; template <typename R> R as(); template <int N> static int seven(); };
template <typename T> struct Box { T held; T twice(); template <typename R> R as(); template <typename R> R plus(R x); };
float early(Box<float> box) { return box.twice(); }
template <typename R> R Plain::as() { return (R)held; }
template <int N> int Plain::seven() { return N + 6; }
template <typename T> T Box<T>::twice() { return 2 * held; }
template <typename T> template <typename R> R Box<T>::as() { return (R)held; }
template <typename E> template <typename F> F Box<E>::plus(F x) { E copy = held; return copy + x; }
void test() {
    Plain plain = { z + 2.5 }; Box<float> box = { z + 2.5 };
    put(plain.as<int>()); put(Plain::seven<1>()); put(early(box)); put(box.as<int>()); put(box.plus(z + 1));
}

// case an-error-in-a-later-body
template <typename T> T first(T v);
void test() { put(first(1)); }
template <typename T> T first(T v) { return v.missing; } // error: no component 'missing'

// case deduction-through-an-alias
// gives: 3 4
template <typename T> using Pair = vector<T, 2>;
template <int N, typename T> using Several = vector<T, N>;
template <typename T> T total(Pair<T> v) { return v.x + v.y; }
template <typename T, int N> int width(Several<N, T> v) { return N; }
void test() { put(total(float2(z + 1, 2))); put(width(iz.xxxx)); }
