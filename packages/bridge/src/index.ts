export type { Change, Outcome } from "./change.js";
export { type ChooseRevisionOptions, chooseRevision } from "./choose-revision.js";
export { createBridge } from "./connection/bridge.js";
export { detectClientRevision, detectServerRevision, serverProbe } from "./connection/detect.js";
export type {
  Bridge,
  BridgeChange,
  BridgeOptions,
  PassedFault,
  ServerMessageOptions,
  Step,
} from "./connection/types.js";
export type { ConvertOptions } from "./convert/conversion.js";
export { type ConvertErrorOptions, convertError } from "./convert/error.js";
export { type ConvertNotificationOptions, convertNotification } from "./convert/notification.js";
export { type ConvertRequestOptions, convertRequest } from "./convert/request.js";
export { type ConvertResultOptions, convertResult } from "./convert/result.js";
export { NotRepresentableError } from "./not-representable-error.js";
export { type RepairOptions, repair } from "./repair/repair.js";
export type { Revision } from "./revisions.js";
export { type VersionMap, versionMap } from "./version-map.js";
