// The server's commands and notifications by their short names, from the generated protocol.
import type { Protocol } from './shared/protocol';

type After<Prefix extends string, Name> = Name extends `${Prefix}${infer Rest}` ? Rest : never;

export type Command = After<'askbase.', keyof Protocol>;
export type Argument<Name extends Command> = Protocol[`askbase.${Name}`]['argument'];
export type Result<Name extends Command> = Protocol[`askbase.${Name}`]['result'];

export type Method = After<'askbase/', keyof Protocol>;
export type Params<Name extends Method> = Protocol[`askbase/${Name}`]['params'];

export type Question = Argument<'ask'>;
