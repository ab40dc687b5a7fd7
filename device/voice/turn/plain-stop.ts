const PLAIN_STOP = /^[\s\p{P}]*(stop( the (music|alarm|timer)| playing)?|停止?(播放)?|别放了)[\s.!。！]*$/iu;

/** Music and alarms outlast the link, so this much must be understood without the platform. */
export function isPlainStop(text: string): boolean {
  return PLAIN_STOP.test(text);
}
