// Stands in for a shared library at link time, and loads the real one when the program starts, if the system has it.
// The crates for ALSA and udev can only link to theirs, so without this a download would not start where one is
// missing, and the wheel could not be manylinux. It is for x86-64 alone.
//
// LIBRARY is the file to load, FAILURE is what each function returns without it, and FUNCTIONS is a file that has a
// line `FUNCTION(name)` for each.

#include <dlfcn.h>
#include <errno.h>

static long fail(void) {
    return FAILURE;
}

// A jump leaves the arguments as they are, whatever their types.
#define FUNCTION(name)                                                          \
    __attribute__((used)) static void *address_of_##name = fail;                \
    __attribute__((naked, visibility("hidden"))) void name(void) {              \
        __asm__("jmp *address_of_" #name "(%rip)");                             \
    }
#include FUNCTIONS
#undef FUNCTION

static void find(void *library, const char *name, void **address) {
    void *found = dlsym(library, name);
    if (found) *address = found;
}

__attribute__((constructor)) static void load(void) {
    void *library = dlopen(LIBRARY, RTLD_LAZY);
    if (!library) return;
#define FUNCTION(name) find(library, #name, &address_of_##name);
#include FUNCTIONS
}
