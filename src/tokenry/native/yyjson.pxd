# The parts of yyjson, a JSON parser in C, that are used: https://ibireme.github.io/yyjson/
#
# setup.py links the library into each module that cimports this file. A function that is given
# NULL, or a value of another type than it reads, returns NULL or false.

from tokenry.native.types cimport u32

cdef extern from "yyjson.h" nogil:
    ctypedef struct yyjson_doc:
        pass
    ctypedef struct yyjson_val:
        pass
    ctypedef struct yyjson_obj_iter:
        pass

    enum:
        YYJSON_PADDING_SIZE  # zero bytes that must follow what is parsed in place
    const u32 YYJSON_READ_INSITU  # unescape strings in place
    const u32 YYJSON_READ_ALLOW_INF_AND_NAN
    const u32 YYJSON_READ_NUMBER_AS_RAW  # check numbers, but do not convert them

    yyjson_doc* yyjson_read_opts(char* data, size_t size, u32 flags, void* allocator, void* error)
    void yyjson_doc_free(yyjson_doc* document)
    yyjson_val* yyjson_doc_get_root(yyjson_doc* document)
    size_t yyjson_doc_get_val_count(yyjson_doc* document)  # they lie in an array, from the root on

    bint yyjson_is_str(yyjson_val* value)
    bint yyjson_equals_strn(yyjson_val* value, const char* text, size_t size)
    const char* yyjson_get_str(yyjson_val* value)
    const char* yyjson_get_raw(yyjson_val* value)  # a number's text, which ends with a zero byte
    size_t yyjson_get_len(yyjson_val* value)

    bint yyjson_obj_iter_init(yyjson_val* value, yyjson_obj_iter* keys)
    yyjson_val* yyjson_obj_iter_next(yyjson_obj_iter* keys)
    yyjson_val* yyjson_obj_iter_get_val(yyjson_val* key)

ctypedef yyjson_doc* JsonDocument
ctypedef yyjson_val* JsonValue
