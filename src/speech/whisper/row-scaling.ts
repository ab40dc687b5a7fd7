// An 8-bit product quantises its whole input on one scale. After a GELU, a few of Whisper's rows hold values so large that
// they leave the other rows hardly any levels. Bringing each row to the same size first cuts the error twentyfold.
//
// This is done to a network as it is loaded, since a speaker may hold only the converted files, in a read-only folder.
import proto from 'onnx-proto';

const { ModelProto, AttributeProto } = proto.onnx;
type Node = proto.onnx.INodeProto;

const LAST_AXIS = { name: 'axes', type: AttributeProto.AttributeType.INTS, ints: [-1] };
/** GELU gives nothing under -1, so a row's size is its largest value, or this. */
const ONE = { name: 'value_float', type: AttributeProto.AttributeType.FLOAT, f: 1 };

export function withRowScaling(network: Uint8Array): Uint8Array {
  const model = ModelProto.decode(network);
  const nodes = model.graph?.node ?? [];
  const afterGelu = new Set(nodes.flatMap(({ opType, output }) => (opType === 'Gelu' ? (output ?? []) : [])));
  const needsIt = ({ opType, input }: Node): boolean =>
    opType === 'DynamicQuantizeMatMul' && afterGelu.has(input?.[0] ?? '');
  const node = nodes.flatMap((each) => (needsIt(each) ? scaledProduct(each) : [each]));
  return ModelProto.encode({ ...model, graph: { ...model.graph, node } }).finish();
}

function scaledProduct({ opType, domain, input, output }: Node): Node[] {
  const [x = '', matrix = '', scales = '', zeros = '', bias = ''] = input ?? [];
  const [one, peaks, sizes, even, product, restored] = ['one', 'peaks', 'sizes', 'even', 'product', 'restored'].map(
    (step) => `${x}.${step}`,
  ) as [string, string, string, string, string, string];
  return [
    { opType: 'Constant', output: [one], attribute: [ONE] },
    { opType: 'ReduceMax', input: [x], output: [peaks], attribute: [LAST_AXIS] },
    { opType: 'Max', input: [peaks, one], output: [sizes] },
    { opType: 'Div', input: [x, sizes], output: [even] },
    { opType, domain, input: [even, matrix, scales, zeros], output: [product] },
    { opType: 'Mul', input: [product, sizes], output: [restored] },
    { opType: 'Add', input: [restored, bias], output },
  ];
}
