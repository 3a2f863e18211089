/* publishing.h: writing files of results out as a document. */
#pragma once

#include "base/error.h"
#include "report/documents.h"

/* Both write to stdout if `path` is NULL. Of two results with one name, the later counts. */
bool publish_document(const Document *document, Format format, const char *path, Error *err);
bool publish_results(const Strings *files, Format format, const char *path, Error *err);
