# `render` needs only Vulkan's headers to build: it loads the library when it runs.
BUILD_PACKAGES += libvulkan-dev libpng-dev zlib1g-dev libstb-dev fonts-dejavu-core
TEST_PACKAGES += libvulkan1 netpbm mesa-vulkan-drivers vulkan-validationlayers
PICTURE_LIBS ?= $(call archive,png16) $(call archive,z) $(call archive,stb)
SP_LIBS += $(PICTURE_LIBS) -ldl -lm

# The contact sheet's font goes into the program.
LABEL_FONT ?= /usr/share/fonts/truetype/dejavu/DejaVuSansMono.ttf
SP_CPPFLAGS += -DSP_LABEL_FONT='"$(LABEL_FONT)"'

# The README's picture.
.PHONY: images
images: $(PROGRAM)
	$(PROGRAM) render permutations/unreal.json --shader BasePass -DUSE_RED_CUSTOM_DATA_POINTLIGHT=1 -o $(BUILD)/red
	cp $(BUILD)/red/contact-sheet.png docs/images/red-contact-sheet.png
