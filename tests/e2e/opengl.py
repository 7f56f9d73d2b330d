"""Compiles, links and draws on Mesa's OpenGL, from the list that draw_pipeline takes. It prints alike.

It is a program of its own, so that a crash of the driver fails one test.
"""

import ctypes
import json
import re
import sys
from ctypes import byref, c_char_p, c_int, c_uint, c_void_p

SIDE = 4
STAGES = {"vertex": 0x8B31, "hull": 0x8E88, "domain": 0x8E87, "geometry": 0x8DD9, "pixel": 0x8B30, "compute": 0x91B9}
TEXTURE_2D, FRAMEBUFFER, COLOR_ATTACHMENT0, ARRAY_BUFFER = 0x0DE1, 0x8D40, 0x8CE0, 0x8892
BLOCKS = {"uniform_buffer": 0x8A11, "storage_buffer": 0x90D2}
# The internal format, the layout and the type of a component.
FORMATS = {"float": (0x8814, 0x1908, 0x1406), "uint": (0x8D70, 0x8D99, 0x1405), "int": (0x8D82, 0x8D99, 0x1404)}
EGL = ctypes.CDLL("libEGL.so.1")
EGL.eglGetProcAddress.restype = EGL.eglGetPlatformDisplay.restype = EGL.eglCreateContext.restype = c_void_p


class Gl:
    def __getattr__(self, name):
        function = ctypes.CFUNCTYPE(c_int)(EGL.eglGetProcAddress(b"gl" + name.encode()))
        function.argtypes = None
        return function


gl = Gl()


def open_context(is_es):
    surfaceless, api, major, minor, end = 0x31DD, 0x30A0 if is_es else 0x30A2, 0x3098, 0x30FB, 0x3038
    display = c_void_p(EGL.eglGetPlatformDisplay(surfaceless, None, None))
    assert EGL.eglInitialize(display, None, None) and EGL.eglBindAPI(api)
    wanted = [major, 3, minor, 2, end] if is_es else [major, 4, minor, 5, end]
    context = c_void_p(EGL.eglCreateContext(display, None, None, (c_int * 5)(*wanted)))
    assert EGL.eglMakeCurrent(display, None, None, context)


def new(kind):
    name = c_uint()
    getattr(gl, "Gen" + kind)(1, byref(name))
    return name.value


def words_of(source, count=0):
    words = source["words"]
    return (c_uint * (count or len(words)))(*(words * (count // len(words) + 1))[:count or len(words)])


def demand(handle, kind, status):
    passed, log = c_int(), ctypes.create_string_buffer(4096)
    getattr(gl, f"Get{kind}iv")(handle, status, byref(passed))
    getattr(gl, f"Get{kind}InfoLog")(handle, len(log), None, log)
    if not passed.value:
        sys.exit(f"Mesa refuses the {kind.lower()}: {log.value.decode()}")


def link(stages):
    program = gl.CreateProgram()
    for stage in stages:
        first, rest = open(stage["glsl"]).read().split("\n", 1)
        macros = "".join(f"#define SPIRV_CROSS_CONSTANT_ID_{each['id']} {each['value']}\n" for each in stage.get("constants", []))
        shader = gl.CreateShader(STAGES[stage["stage"]])
        gl.ShaderSource(shader, 1, byref(c_char_p(f"{first}\n{macros}{rest}".encode())), None)
        gl.CompileShader(shader)
        demand(shader, "Shader", 0x8B81)
        gl.AttachShader(program, shader)
    gl.LinkProgram(program)
    demand(program, "Program", 0x8B82)
    gl.UseProgram(program)
    return program


def make_buffer(target, source):
    buffer, words = new("Buffers"), words_of(source)
    gl.BindBuffer(target, buffer)
    gl.BufferData(target, ctypes.c_ssize_t(ctypes.sizeof(words)), words, 0x88E4)
    return buffer


def make_texture(source):
    internal, layout, component = FORMATS[source["type"]]
    texture = new("Textures")
    gl.BindTexture(TEXTURE_2D, texture)
    gl.TexImage2D(TEXTURE_2D, 0, internal, SIDE, SIDE, 0, layout, component, words_of(source, 4 * SIDE * SIDE))
    return texture


def set_uniforms(program, name, source):
    """Push constants are a plain struct. Only its vectors of floats are set."""
    for member in source["members"]:
        size = int(re.fullmatch(r"float(\d?)", member["type"])[1] or 1)
        words = (c_uint * size)(*source["words"][member["offset"] // 4:][:size])
        getattr(gl, f"Uniform{size}fv")(gl.GetUniformLocation(program, f"{name}.{member['name']}".encode()), 1, words)


def bind(program, source, place, by_name, samplers):
    """A version without `binding` gets the next number for each name."""
    if "uniform" in place:
        return set_uniforms(program, place["uniform"], source)
    number = place["binding"] if "binding" in place else by_name.setdefault(place["name"], len(by_name))
    name = place.get("name", "").encode()
    if source["kind"] in BLOCKS:
        gl.BindBufferBase(BLOCKS[source["kind"]], number, make_buffer(BLOCKS[source["kind"]], source))
        if name:
            gl.UniformBlockBinding(program, gl.GetUniformBlockIndex(program, name), number)
        return None
    gl.ActiveTexture(0x84C0 + number)
    make_texture(source)
    wrap = 0x812F if samplers.get(place.get("sampler"), source).get("clamps") else 0x2901
    for parameter, value in (0x2800, 0x2600), (0x2801, 0x2600), (0x2802, wrap), (0x2803, wrap):
        gl.TexParameteri(TEXTURE_2D, parameter, value)
    return name and gl.Uniform1i(gl.GetUniformLocation(program, name), number)


def attach_targets(targets):
    gl.BindFramebuffer(FRAMEBUFFER, new("Framebuffers"))
    for slot, target in enumerate(targets):
        gl.FramebufferTexture2D(FRAMEBUFFER, COLOR_ATTACHMENT0 + slot, TEXTURE_2D, make_texture({**target, "words": [0]}), 0)
        gl.ColorMaski(slot, *(target["mask"] >> bit & 1 for bit in range(4)))
    gl.DrawBuffers(len(targets), (c_uint * len(targets))(*range(COLOR_ATTACHMENT0, COLOR_ATTACHMENT0 + len(targets))))
    gl.Viewport(0, 0, SIDE, SIDE)


def run(draw):
    program, by_name, words = link(draw["stages"]), {}, []
    if draw.get("only_links"):
        return words
    attach_targets(draw["targets"])
    samplers = {source["name"]: source for source in draw["resources"] if source["kind"] == "sampler"}
    for source in draw["resources"]:
        for place in source["glsl"]:
            bind(program, source, place, by_name, samplers)
    gl.BindVertexArray(new("VertexArrays"))
    for source in draw["attributes"]:
        make_buffer(ARRAY_BUFFER, source)
        gl.EnableVertexAttribArray(source["location"])
        if source["type"] == "float":
            gl.VertexAttribPointer(source["location"], 4, FORMATS["float"][2], 0, 0, None)
        else:
            gl.VertexAttribIPointer(source["location"], 4, FORMATS[source["type"]][2], 0, None)
    if draw["patch_size"]:
        gl.PatchParameteri(0x8E72, draw["patch_size"])
    gl.DrawArrays(0x000E if draw["patch_size"] else 0x0004, 0, draw["patch_size"] or 3)
    for slot, target in enumerate(draw["targets"]):
        texels = (c_uint * (4 * SIDE * SIDE))()
        gl.ReadBuffer(COLOR_ATTACHMENT0 + slot)
        gl.ReadPixels(0, 0, SIDE, SIDE, *FORMATS[target["type"]][1:], texels)
        words += texels
    error = gl.GetError()
    return sys.exit(f"OpenGL error {error:#x}") if error else words


if __name__ == "__main__":
    draws = json.load(open(sys.argv[1]))
    open_context(open(draws[0]["stages"][0]["glsl"]).readline().endswith("es\n"))
    for each in draws:
        print(0, 0, *(f"{word:x}" for word in run(each)))
