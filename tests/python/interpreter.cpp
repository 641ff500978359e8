// Python with a sanitizer's runtime in it, without which it cannot load a sanitized module.
#include <Python.h>

// Python leaves most of its objects to the end of the process.
extern "C" int __lsan_is_turned_off() { return 1; }  // NOLINT(bugprone-reserved-identifier)

int main(int argc, char** argv) { return Py_BytesMain(argc, argv); }
