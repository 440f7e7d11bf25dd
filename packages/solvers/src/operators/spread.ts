import type { Genes } from "./draws.ts";

/** A population's spread: the largest standard deviation of any one gene, kept up as members change. */
export class Spread {
  private readonly sums: Int32Array;
  private readonly squares: Float64Array;
  private readonly size: number;
  private known = -1;

  constructor(members: readonly Genes[]) {
    const absent = members[0]!.slice().fill(0);
    this.sums = new Int32Array(absent.length);
    this.squares = new Float64Array(absent.length);
    this.size = members.length;
    for (const genes of members) this.replace(absent, genes);
  }

  replace(leaving: Genes, joining: Genes): void {
    const { sums, squares } = this;
    for (let gene = 0; gene < sums.length; gene++) {
      const before = leaving[gene]!;
      const after = joining[gene]!;
      sums[gene] = (sums[gene]! + after - before) | 0;
      squares[gene]! += Math.imul(after - before, after + before);
    }
    this.known = -1;
  }

  get value(): number {
    if (this.known >= 0) return this.known;
    const { sums, squares, size } = this;
    let widest = 0;
    for (let gene = 0; gene < sums.length; gene++) {
      const scatter = size * squares[gene]! - sums[gene]! * sums[gene]!;
      if (scatter > widest) widest = scatter;
    }
    this.known = Math.sqrt(widest) / size;
    return this.known;
  }
}
