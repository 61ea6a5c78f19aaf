#pragma once

#include "runtime/connectors/sql/dialect.h"

namespace easel {

const Dialect& postgres_dialect();

}  // namespace easel
