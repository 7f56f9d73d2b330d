# The dialect's tests run shaders on lavapipe, and try glslc as another front end.
TEST_PACKAGES += glslc libvulkan-dev mesa-vulkan-drivers

$(BUILD)/tests/tools/run_compute $(BUILD)/tests/tools/draw_pipeline: SP_LIBS += -lvulkan
# The tests of pipelines draw with OpenGL too.
TEST_PACKAGES += libegl1 libegl-mesa0 libgl1-mesa-dri zstd
