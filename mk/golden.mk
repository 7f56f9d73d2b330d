# make golden    rewrites golden/ from the shipped families
BUILD_PACKAGES += libmxml-dev libdtl-dev
TEST_PACKAGES += patch
SP_LIBS += $(call archive,mxml)

.PHONY: golden run-golden
golden:
	@mk/packages.sh install $(BUILD_PACKAGES)
	@$(MAKE) --no-print-directory run-golden

run-golden: $(PROGRAM)
	@set -ex; for family in unreal urp; do \
	    $(PROGRAM) golden permutations/$$family.json --dir golden/$$family --update; done
