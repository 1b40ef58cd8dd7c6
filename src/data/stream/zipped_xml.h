/* The XML files inside a zip, read as events by minizip and expat. */
#ifndef DATA_STREAM_ZIPPED_XML_H
#define DATA_STREAM_ZIPPED_XML_H

#include "data/stream/input.h"

typedef struct Zip Zip;

/* No file inside may unpack to more than `limit` bytes. `*out` is NULL after a failure. */
bool zip_open(const Spool *spool, uint64_t limit, Onlooker onlooker, Zip **out, Error *err);
/* Takes NULL. */
void zip_close(Zip *zip);

/* Names have no namespace prefix. A function that fails fills the Error that zip_read_xml was given. */
typedef struct {
    /* `attributes` is names and values in turn, and ends with NULL. */
    bool (*open)(void *context, Str name, const char **attributes);
    /* `text` is all since the last element opened. May be NULL. */
    bool (*close)(void *context, Str name, Str text);
    void *context;
} XmlReader;

/* A DOCTYPE is refused, and with it every entity but XML's own. */
bool zip_read_xml(Zip *zip, Str member, XmlReader reader, Error *err);

/* "" when it is absent. */
Str xml_attribute(const char **attributes, const char *name);

#endif
