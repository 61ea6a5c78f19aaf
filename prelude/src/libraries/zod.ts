import * as zod from "zod";

export default { modules: { zod } };
