import {
  requests,
  type AddReservedWordsResponse,
  type Checked,
  type ListReservedWordsResponse,
} from '@keywell/kgs-proto';
import { Body, Controller, Delete, Get, Param, Post } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Route } from '../http/route.js';
import { KgsAdmin } from '../kgs-admin.js';
import * as replies from '../kgs-replies.js';

@ApiTags('Key pools')
@Controller('api/admin/reserved-words')
export class ReservedWordsController {
  constructor(private readonly kgs: KgsAdmin) {}

  @Get()
  @Route('admin', 'List reserved words', { reply: replies.wordList })
  list(): Promise<ListReservedWordsResponse> {
    return this.kgs.call('ListReservedWords', {});
  }

  @Post()
  @Route('admin', 'Reserve words in every pool', { reply: replies.wordsAdded, bodyLimit: 2 ** 21 })
  add(
    @Body({ schema: requests.AddReservedWords.strict() }) words: Checked<'AddReservedWords'>,
  ): Promise<AddReservedWordsResponse> {
    return this.kgs.call('AddReservedWords', words);
  }

  @Delete(':word')
  @Route('admin', 'Free a reserved word')
  async remove(@Param('word') word: string): Promise<void> {
    await this.kgs.call('RemoveReservedWords', { words: [word] });
  }
}
