import type { components } from "./schema";

type Schemas = components["schemas"];

export type ChangeEvent = Schemas["ChangeEvent"];
export type Conversation = Schemas["Overview"];
export type GenerateRequest = Schemas["Ask"];
export type Generation = Schemas["GenerationOut"];
export type ImportEvent = Schemas["ImportEvent"];
export type ImportReport = Schemas["ImportReport"];
export type Me = Schemas["Me"];
export type Message = Omit<Schemas["Message"], "full_version" | "branched">;
export type Model = Schemas["Model"];
export type NewProvider = Schemas["NewProvider"];
export type Page = Omit<Schemas["Page"], "messages"> & { messages: Message[] };
export type Provider = Schemas["Provider"];
export type Providers = Schemas["ProviderList"];
export type Revision = Schemas["Revision"];
export type Scope = Me["scope"];
export type Settings = Schemas["Settings"];
export type Span = Schemas["Span"];
export type Token = Schemas["Token"];
export type Preset = Schemas["Preset"];
