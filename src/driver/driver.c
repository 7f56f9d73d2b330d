#include "driver/driver.h"

#include "driver/slices.h"

struct SpDriver {
    SpCompiler *compiler;
    SpDiags *diags;
    size_t distinct_sources;
};

SpDriver *sp_driver_new(const SpCompilerOptions *options, SpDiags *diags)
{
    SpDriver *driver = sp_calloc(1, sizeof *driver);
    driver->compiler = sp_compiler_new(options, diags);
    driver->diags = diags;
    return driver;
}

void sp_driver_free(SpDriver *driver)
{
    if (driver)
        sp_compiler_free(driver->compiler);
    free(driver);
}

static void start_slice(SpDriver *driver, SpSlice *slice, const SpDriverPlan *plan)
{
    SpBatch batch = {.slice = slice, .within = SP_ALL, .context = plan->context};
    if (plan->prepare(plan->context, &batch))
        sp_compiler_add(driver->compiler, &batch);
}

void sp_driver_run(SpDriver *driver, SpFamilies *families, const SpDriverPlan *plan)
{
    SpSlices *slices = sp_slices_new(families, &plan->slicing);
    for (SpSlice *slice; (slice = sp_slices_next(slices, driver->diags));)
        start_slice(driver, slice, plan);
    if (plan->finishes_after_setup_error)
        sp_compiler_finish(driver->compiler);
    else
        sp_driver_wait(driver);
    driver->distinct_sources = sp_slices_source_count(slices);
    sp_slices_free(slices);
}

SpSlice *sp_driver_start(SpDriver *driver, SpFamily *family, const SpDriverPlan *plan,
                         SpDiags *refusal)
{
    SpSlice *slice = sp_cut_family(family, &plan->slicing, refusal);
    if (slice)
        start_slice(driver, slice, plan);
    return slice;
}

void sp_driver_wait(SpDriver *driver)
{
    if (sp_diags_have_setup_error(driver->diags))
        sp_compiler_cancel(driver->compiler);
    sp_compiler_finish(driver->compiler);
}

void sp_driver_queue(SpDriver *driver, const SpBatch *batch)
{
    sp_compiler_add(driver->compiler, batch);
}

void sp_driver_fetch(SpDriver *driver, const SpBatch *batch)
{
    sp_compiler_add(driver->compiler, batch);
    sp_compiler_finish(driver->compiler);
}

SpHash sp_driver_job_key(SpDriver *driver, const SpSlice *slice, const SpClass *class_)
{
    return sp_compiler_job_key(driver->compiler, slice, class_);
}

void sp_driver_cancel(SpDriver *driver)
{
    sp_compiler_cancel(driver->compiler);
}

SpDriverCounts sp_driver_counts(const SpDriver *driver)
{
    return (SpDriverCounts){driver->distinct_sources, sp_compiler_counts(driver->compiler)};
}
