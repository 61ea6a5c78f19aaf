#pragma once

#include "runtime/connectors/sql/dialect.h"

namespace easel {

const Dialect& sqlite_dialect();

}  // namespace easel
