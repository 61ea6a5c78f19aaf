import * as underscore from "underscore";

export default { modules: { underscore } };
