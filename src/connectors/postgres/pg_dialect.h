#pragma once

#include "connectors/sql/dialect.h"

namespace easel {

const Dialect& postgres_dialect();

}  // namespace easel
